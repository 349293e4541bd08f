import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { configError, readConfig, saveConfig } from '../../src/store/config-file';
import { CONFIG_FILE } from '../../src/store/paths';
import { assertHas, cases, folderWith, refusalOf } from '../support/builders';
import { assertRefused } from '../support/problems';

const workspaceOf = (text: string) => folderWith({ [CONFIG_FILE]: text });
const withSetting = (setting: string) => `{\n  "checkScript": "npm test",\n  ${setting}\n}\n`;

function refused([text, position, message]: [string, string, string]): void {
  assert.equal(
    refusalOf(() => readConfig(workspaceOf(text))),
    `${message} (${CONFIG_FILE}:${position})`,
  );
}

cases<[string, string, string]>('a bad setting', ([setting, ...rest]) => refused([withSetting(setting), ...rest]), {
  misspelt: ['"setupScirpt": "x"', '3:3', 'The key "setupScirpt" is not known. Did you mean "setupScript"?'],
  'in another case': ['"COPY_FILES": []', '3:3', 'The key "COPY_FILES" is not known. Did you mean "copyFiles"?'],
  'like no other': ['"colour": 1', '3:3', 'The key "colour" is not known. Remove it.'],
  'outside its object': ['"attempts": 2', '3:3', 'The key "attempts" is not known. Move it into "limits".'],
  'inside the wrong object': [
    '"limits": { "lanes": 2 }',
    '3:15',
    'The key "limits.lanes" is not known. Move it to the top level.',
  ],
  'like a key of another object': ['"limits": { "lane": 2 }', '3:15', 'The key "limits.lane" is not known. Remove it.'],
  zero: ['"limits": { "attempts": 0 }', '3:15', 'The value of "limits.attempts" cannot be 0. Use more than 0.'],
  'below a limit that is allowed itself': [
    '"checkRetries": -1',
    '3:3',
    'The value of "checkRetries" cannot be -1. Use 0 or more.',
  ],
  'above a limit': ['"checkRetries": 11', '3:3', 'The value of "checkRetries" cannot be 11. Use 10 or less.'],
  'with only one allowed value': ['"version": "1"', '3:3', 'The value of "version" cannot be "1". Use 1.'],
  "a space in a server's name": [
    '"mcpServers": { "my db": { "command": "db" } }',
    '3:19',
    'The name "my db" is not allowed. Start it with a letter, and use only letters, digits, dashes and underscores.',
  ],
  'half of an address': [
    '"mcpServers": { "db": { "url": "example.com" } }',
    '3:27',
    'The value of "mcpServers.db.url" cannot be "example.com". Use a web address, such as "https://example.com/mcp".',
  ],
  'a fraction': ['"lanes": 1.5', '3:3', 'The value of "lanes" cannot be 1.5. Use a whole number.'],
  'too large for a number': ['"lanes": 1e999', '3:3', 'The value of "lanes" cannot be Infinity. Use a number.'],
  'a number in quotes': [
    '"limits": { "costUsd": "5" }',
    '3:15',
    'The value of "limits.costUsd" cannot be "5". Use a number.',
  ],
  'one item for a list': [
    '"copyFiles": ".env"',
    '3:3',
    'The value of "copyFiles" cannot be ".env". Use a list in [ ].',
  ],
  blank: ['"setupScript": " "', '3:3', 'The value of "setupScript" cannot be "". Do not leave it empty.'],
  'an unknown agent': [
    '"agent": "clod"',
    '3:3',
    'The value of "agent" cannot be "clod". Use one of these values: "auto", "claude", "codex", "gemini", "copilot", "opencode", "amp", "kiro", "q". You can also use an object in { }.',
  ],
  'an unknown kind of agent': [
    '"agent": { "kind": "clod" }',
    '3:14',
    'The value of "agent.kind" cannot be "clod". Use one of these values: "claude", "codex", "gemini", "copilot", "opencode", "amp", "kiro", "q", "command", "acp".',
  ],
  'an agent of no kind': [
    '"agent": {}',
    '3:3',
    'The key "agent.kind" is missing. Add it. Use one of these values: "claude", "codex", "gemini", "copilot", "opencode", "amp", "kiro", "q", "command", "acp".',
  ],
  "an agent's misspelt key": [
    '"agent": { "kind": "claude", "modle": "x" }',
    '3:32',
    'The key "agent.modle" is not known. Did you mean "model"?',
  ],
  'a command as one string': [
    '"agent": { "kind": "command", "command": "sh a" }',
    '3:33',
    'The value of "agent.command" cannot be "sh a". Use a list in [ ].',
  ],
  'given twice': ['"checkScript": "true"', '3:3', 'The key "checkScript" appears twice. Remove one of them.'],
});

cases('a bad config.json', refused, {
  empty: ['\uFEFF\n', '1:1', 'The file is empty. Restore it, or delete it and run Set Up.'],
  'a list': ['[]', '1:1', 'The file cannot be []. Use an object in { }.'],
  'with no check': ['{}', '1:1', 'The key "checkScript" is missing. Add it. Use text in double quotes.'],
  'with the check misspelt': [
    '\uFEFF{"checkscript": "x"}',
    '1:2',
    'The key "checkscript" is not known. Did you mean "checkScript"?',
  ],
  'short of a comma': ['{\r\n"a": 1\r\n"b": 2}', '3:1', 'A comma is missing. Fix the JSON syntax.'],
  'cut short': ['{\n"a": 1', '2:7', 'A closing } is missing. Fix the JSON syntax.'],
  'with curly quotes': [
    '{ “a”: 1 }',
    '1:3',
    'The file is not valid JSON: names and text must be in straight double quotes. Fix the JSON syntax.',
  ],
  'with a Windows path': [
    '{"a": "C:\\work"}',
    '1:7',
    'A string has a backslash that is not escaped. A backslash is written \\\\. Fix the JSON syntax.',
  ],
  'nested without end': [
    '['.repeat(100_000),
    '1:101',
    'A value is nested more than 100 levels deep. Use fewer levels of nesting.',
  ],
});

describe('config.json', () => {
  it('has the documented defaults', () => {
    assertHas(readConfig(workspaceOf('\uFEFF// No check yet.\n{ "checkScript": null, }')), {
      agent: 'auto',
      checkScript: null,
      commitMessage: '{id}: {title}',
      permissions: { mode: 'edit', allow: [], web: false },
      limits: {
        iterations: 100,
        runSeconds: 43_200,
        attempts: 3,
        agentSeconds: 3600,
        askSeconds: 300,
        leaseSeconds: 120,
        idleSeconds: 900,
        checkSeconds: 1800,
      },
    });
  });

  it('points to Set Up when it is missing', () => {
    assertRefused(() => readConfig(folderWith()), 'not-set-up', '.ralph/config.json', '"Ralph: Set Up"');
  });

  it('places a fault at the nearest key that is written', () => {
    const fault = { kind: 'no-agent', path: ['agent', 'path'], cause: 'Gone.', remedy: 'Install it.' } as const;
    const { message } = configError(workspaceOf(withSetting('"agent": "claude"')), fault);
    assert.equal(message, `Gone. Install it. (${CONFIG_FILE}:3:3)`);
  });

  it('is made by the first save', () => {
    const workspace = folderWith();
    saveConfig(workspace, { agent: undefined, checkScript: 'make' });
    assertHas(readConfig(workspace), { agent: 'auto', checkScript: 'make' });
  });

  it('keeps comments and other settings through a later save', () => {
    const text = (check: string, more: string) =>
      `{\n\t"checkScript": "${check}", // slow\n\t"copyFiles": [ /* secrets */ ".env" ],\n\t"lanes": 2${more}\n}`;
    const workspace = workspaceOf(text('old', ''));
    saveConfig(workspace, { agent: undefined, checkScript: 'new', copyFiles: ['.env'], setupScript: null });
    assert.equal(readFileSync(path.join(workspace, CONFIG_FILE), 'utf8'), text('new', ',\n\t"setupScript": null'));
  });
});
