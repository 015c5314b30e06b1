# Debian with Node, or your mirror of it.
ARG BASE=node:22-bookworm-slim

FROM ${BASE} AS build
WORKDIR /kubevet
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM ${BASE}
COPY --from=build /kubevet/package.json /opt/kubevet/package.json
COPY --from=build /kubevet/node_modules /opt/kubevet/node_modules
COPY --from=build /kubevet/dist /opt/kubevet/dist
RUN ln -s /opt/kubevet/dist/kubevet.cjs /usr/local/bin/kubevet
USER 65532:65532
EXPOSE 9797
ENTRYPOINT ["/usr/local/bin/kubevet"]
CMD ["watch", "--listen", ":9797"]
