import assert from 'node:assert/strict';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { ensureRunFolder, findWorkspace, safeName, workspaceKey } from '../../src/store/paths';
import { cases, folderWith } from '../support/builders';

describe('a workspace', () => {
  it('is the nearest folder upward that holds .ralph', () => {
    const root = folderWith({ '.ralph/a': '', 'api/.ralph/a': '', 'api/src/a': '', 'web/a': '' });
    assert.equal(findWorkspace(path.join(root, 'api/src')), path.join(root, 'api'));
    assert.equal(findWorkspace(path.join(root, 'web')), root);
  });

  it("has one key by any link, and not its namesake's", () => {
    const root = folderWith({ 'a/app/a': '', 'b/app/a': '' });
    symlinkSync(path.join(root, 'a/app'), path.join(root, 'link'), 'junction');
    const [own, linked, namesake] = ['a/app', 'link', 'b/app'].map((name) => workspaceKey(path.join(root, name)));
    assert.equal(linked, own);
    assert.notEqual(namesake, own);
  });
});

describe('safe names', () => {
  it('are short and plain, and differ even where case does not count', () => {
    const names = ['a/b', 'a-b', 'A/B', '../..', '-rf', '計', '画', 'x'.repeat(500), 'x'.repeat(501)].map(safeName);
    for (const name of names) assert.match(name, /^[a-z0-9][a-z0-9-]{7,40}$/i);
    assert.equal(new Set(names.map((name) => name.toLowerCase())).size, names.length);
  });
});

cases<[string, string]>(
  '.ralph/.gitignore',
  ([before, after]) => {
    const workspace = folderWith({ '.ralph/.gitignore': before });
    ensureRunFolder(workspace);
    assert.equal(readFileSync(path.join(workspace, '.ralph/.gitignore'), 'utf8'), after);
  },
  {
    "gains the run folder after the user's rules": ['# run/\nnotes', '# run/\nnotes\nrun/\n'],
    'is left alone when it has it': ['/run\r\n', '/run\r\n'],
  },
);
