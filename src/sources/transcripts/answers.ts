// What kubectl answers of a cluster that is no object.
import { hostReader, type Item, rowsOf, wordsOf } from './host/host-reader.js';
import { requestOf } from './kubectl/request.js';

export const canI = hostReader({
  name: 'kubectl auth can-i',
  reads: ({ program, args }) => program === 'kubectl' && args.includes('can-i') && !args.includes('--list'),
  *items(lines, { command }): Generator<Item> {
    const args = command?.args ?? [];
    const [verb = '', resource = ''] = args.slice(args.indexOf('can-i') + 1);
    const [, user] = / --as[= ](\S+)/.exec(args.join(' ')) ?? [];
    const [[index, answer] = []] = rowsOf(lines, /^(yes|no)(?:$| - )/);
    const request = requestOf(command);
    const namespace = request?.isEverywhere ? '*' : request?.namespace;
    if (user && index !== undefined)
      yield [index, 'permission', { user, verb, resource, namespace, isAllowed: answer === 'yes' }];
  },
});

export const apiResources = hostReader({
  name: 'kubectl api-resources',
  reads: (command) => requestOf(command)?.verb === 'api-resources' && !command.rest.includes('xargs'),
  *items(lines): Generator<Item> {
    const row = /^([a-z\d]+)\s+(?:\S+\s+)??((?:[a-z\d.-]+\/)?v\d\w*)\s+(?:true|false)\s+([A-Z]\w+)$/;
    for (const [index, plural = '', version = '', name = ''] of rowsOf(lines, row))
      yield [index, 'servedKind', { name, plural, version }];
  },
});

export const dataKeys = hostReader({
  name: 'the keys of a Secret or ConfigMap',
  reads: (command) => requestOf(command)?.format.startsWith('go-template={{range $key, $_ := .data}}') ?? false,
  *items(lines, { command }): Generator<Item> {
    const [, kind, name] = wordsOf(command?.args ?? []);
    const owner = `${kind} ${requestOf(command)?.namespace}/${name}`;
    for (const [index, key = ''] of rowsOf(lines, /^([\w.-]+)$/)) yield [index, 'dataKey', { owner, key }];
  },
});
