// How tools' configuration, commands and logs hold a secret. "§" stands for it.
export const SECRET_FORMS = String.raw`
etcd-s3-secret-key: §
datastore-endpoint: "mysql://kine:§@tcp(db:3306)/kine"
configs:⏎  "harbor.local":⏎    auth:⏎      username: robot⏎      password: §
[plugins."io.containerd.grpc.v1.cri".registry.configs."r.local".auth]⏎  identitytoken = "§"
{"auths":{"harbor.local":{"auth":"§"}}}
machine git.local login deploy password §
//registry.local/:_authToken=§
_auth=§
<server><id>nexus</id><username>ci</username><password>§</password></server>
<Connector port="8443" keystorePass="§" />
<property name="hibernate.connection.password">§</property>
<add key="SmtpPassword" value="§" />
spring.datasource.password=§
java -Djavax.net.ssl.trustStorePassword=§ -jar app.jar
sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required username="app" password="§";
KafkaServer { user_admin="§" };
Server=db;Database=shop;User Id=sa;Pwd=§;
host=db user=app password='§' sslmode=disable
jdbc:sqlserver://db:1433;user=sa;password={§}
redis://:§@cache:6379/0
requirepass §
user worker on >§ ~jobs:* +@all
sentinel auth-pass mymaster §
redis-cli CONFIG SET requirepass §
CREATE ROLE app WITH LOGIN PASSWORD '§';
CHANGE MASTER TO MASTER_USER='repl', MASTER_PASSWORD='§';
db.createUser({user: "app", pwd: "§", roles: []})
db.auth("admin", "§")
wsrep_sst_auth=sst:§
default_pass = §
RABBITMQ_ERLANG_COOKIE=§
rabbitmqctl --erlang-cookie § status
PrivateKey = §
PresharedKey = §
wpa_passphrase=§
10.0.0.1 10.0.0.2 : PSK "§"
neighbor 10.0.0.1 password §
snmp-server community § RO
rocommunity § 10.0.0.0/8
node.session.auth.password = §
mount -t cifs //nas/share /mnt -o username=ops,password=§,vers=3.0
mount -t ceph mon:/ /mnt -o name=admin,secret=§
[client.admin]⏎	key = §
userKey: §
restuserkey: "§"
aws configure set aws_secret_access_key §
aws_session_token = §
az login --service-principal -u app -p § --tenant t
"aadClientSecret": "§",
Endpoint=sb://bus.example.net/;SharedAccessKeyName=root;SharedAccessKey=§
https://store.example.net/c?sv=2022-11-02&sig=§
application-credential-secret=§
GOVC_URL=administrator@vsphere.local:§@vcenter.local
vault write auth/approle/login role_id=web secret_id=§
Unseal Key 1: §
Initial Root Token: §
X-Vault-Token: §
curl -H "PRIVATE-TOKEN: §" https://git.local/api/v4/projects
curl -H 'X-Api-Key:§' https://api.local
curl -d 'grant_type=password&username=a&password=§' https://sso.local/token
curl -b "R_SESS=§" https://rancher.local/v3
wget --http-password § http://files.local/a
git clone https://oauth2:§@git.local/a/b.git
gitlab-runner register -r § -u https://git.local
java -jar agent.jar -secret § -name builder
consul agent -encrypt=§
encrypt = "§"
keytool -list -keystore a.jks -storepass §
openssl pkcs12 -export -passout pass:§
ssh-keygen -t ed25519 -N '§'
gpg --batch --passphrase § -d a.gpg
echo 'root:§' | chpasswd
useradd -m -p § deploy
net use Z: \\nas\share /user:ops §
ConvertTo-SecureString "§" -AsPlainText -Force
ansible_become_pass: §
10.0.0.5 ansible_ssh_pass=§ ansible_user=root
- {name: node1, address: 10.0.0.5, user: root, password: "§"}
sealos run kubernetes:v1.25.0 --masters 10.0.0.5 -p §
chpasswd:⏎  list: |⏎    root:§
rootpw --plaintext §
kubectl create secret docker-registry pull --docker-password §
kubectl config set-credentials me --token §
kubectl patch secret db -p '{"stringData":{"url":"§"}}'
kubeadm join lb:6443 --control-plane --certificate-key §
[upload-certs] Using certificate key:⏎§
providers:⏎- aescbc:⏎    keys:⏎    - name: key1⏎      secret: §
helm install rancher rancher --set-string bootstrapPassword=§,replicas=1
https://rancher.local/dashboard/?setup=§
--vpn-auth="name=tailscale,joinKey=§"
docker run -e MINIO_ROOT_PASSWORD=§ minio
Environment="HTTP_PROXY=http://corp\\ops:§@proxy:8080"
routing_key: §
slack_api_url: https://hooks.slack.com/services/T000/B000/§
https://oapi.dingtalk.com/robot/send?access_token=§
SENTRY_DSN=https://§@sentry.local/4
    HTTP_Passwd §
bindpw §
define('DB_PASSWORD', '§');
os.environ["API_TOKEN"] = "§"
requests.get(url, auth=("admin", "§"))
config={Host:db Port:5432 User:app Password:§ Name:shop}
Using generated security password: §
[Note] A temporary password is generated for root@localhost: §
Password for the elastic user (reset with bin/elasticsearch-reset-password -u elastic):⏎  §
Please use the following password to proceed to installation:⏎⏎§
账号 admin 密码 §
rke2 agent -t §
app --client-secret §==
requirepass §=
K3S_AGENT_PASS=a1&§
my_password = 'two §'
> data:⏎>   url: §
config.yaml:token: §
&quot;token&quot;:&quot;§&quot;
**Password**：§
nerdctl login -u ci -p § harbor.local
kubectl --token § get pods
etcdctl --user=root:§ member list
ETCDCTL_USER=root:§
ETCD_ROOT_PASSWORD: §
podman login -u=ci -p=§ r.local
helm registry login r.local -u a -p §
helm repo add x https://x --username a --password §
argocd account update-password --new-password §
velero install --secret-file ./c --s3-secret §
mongodb+srv://app:§@c0.example.net/db
amqp://guest:§@mq:5672/
Data Source=db;User ID=sa;Password="§";
PGPASSWORD=§ psql -h db
psql "password=§"
ALTER USER app PASSWORD '§';
ALTER USER 'a'@'%' IDENTIFIED BY '§';
AUTH §
redis-cli --pass §
influx -username a -password §
clickhouse-client --password=§
PASSWORD elastic = §
Changed password for user elastic⏎PASSWORD kibana = §
curl --oauth2-bearer § https://x
curl -H "Authorization: Token token=§"
curl -H "X-Auth-Key: §"
http -a admin:§ https://x
lftp -u ops,§ ftp.local
wget --header="Cookie: sid=§" x
userlist admins⏎  user admin insecure-password §
proxy_set_header Authorization "Basic §";
proxy_set_header X-Token §;
basic_auth:⏎  username: a⏎  password: §
basic_auth_users:⏎  admin: §
bearer_token: §
secureJsonData:⏎  httpHeaderValue1: §
admin_password = §
secret_key = §
harbor_admin_password: §
secretKey: "§"
core:⏎  secret: §
gitlab_rails['smtp_password'] = "§"
external_url⏎gitlab_rails['db_key_base'] = '§'
$cfg['blowfish_secret'] = '§';
'password' => '§',
:password => "§"
variable "db_password" { default = "§" }
- key: API_TOKEN⏎  value: §
- value: §⏎  name: DB_PASSWORD
{"value":"§","name":"DB_PASSWORD"}
{Name:DB_PASSWORD,Value:§,ValueFrom:nil,}
EnvVar{Name:REDIS_PASS,Value:§,ValueFrom:nil,}
Env:[{DB_PASSWORD § nil} {A b nil}]
"Env": ["PATH=/bin", "DB_PASS=§"]
ARG NPM_TOKEN=§
ENV API_KEY §
set -x PGPASSWORD §
$env:DB_PASSWORD = "§"
setx API_KEY "§"
+ export TOKEN=§
token = "§"
Enter password: §
[sudo] password for ops: §
Password for 'https://a@git.local': §
username/password: admin/§
login with admin / §
user: admin, pass: §
credentials: admin:§
用户名admin，密码§
root密码：§
默认密码为 §
令牌 §
vrrp_instance VI_1 { authentication { auth_type PASS auth_pass § } }
echo § | docker login --password-stdin
kubectl create secret generic a --from-literal=url=§
ceph auth get-key client.admin⏎§
cat /var/lib/rancher/k3s/server/node-token⏎§
s3cmd --secret_key=§
rclone config create s3 s3 secret_access_key §
s3fs b /m -o passwd=§
restic -r s3:x --password-command "echo §"
cloudflared tunnel run --token §
tailscale up --authkey=§
ngrok config add-authtoken §
npm config set //r/:_authToken §
git config --global github.token §
pip install --index-url https://u:§@pypi.local/simple x
https://x.local/api?apikey=§&a=b
https://x.local/cb#access_token=§
https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=§
https://open.feishu.cn/open-apis/bot/v2/hook/§
privateKeyPassphrase: §
tls_key_pass = §
sshKey: §
encryptionKey: §
hmac: §
mnemonic: §
connectionString: §
webhookSecret: §
cookieSecret: §
`
  .trim()
  .split('\n')
  .map((form) => form.replaceAll('⏎', '\n'));
