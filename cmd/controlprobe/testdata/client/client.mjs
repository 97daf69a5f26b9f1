// Starts the server that its arguments name, makes the tool calls that are on standard
// input as JSON, and prints the tools' names and the results.

import { json } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

const [command, ...args] = process.argv.slice(2);
const client = new Client({ name: 'test', version: '1' });
await client.connect(new StdioClientTransport({ command, args, env: process.env }));

// Once it has listed the tools, the client checks each result against its tool's schema.
const { tools } = await client.listTools();
const results = [];
for (const call of await json(process.stdin)) results.push(await client.callTool(call));
await client.close();
console.log(JSON.stringify({ tools: tools.map(({ name }) => name), results }));
