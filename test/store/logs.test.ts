import assert from 'node:assert/strict';
import { truncateSync } from 'node:fs';
import path from 'node:path';
import { listLogs, logsFolder, MAX_LOG_MEGABYTES, pruneLogs } from '../../src/store/logs';
import { folderWith } from '../support/builders';

describe("a sprint's logs", () => {
  it("invariant 9: lose the oldest attempts past their cap, but not an open story's latest", () => {
    const folders = [1, 2, 3, 999, 1000].map((number) =>
      logsFolder('work', { number, story: number === 1 ? 'A' : 'B' }),
    );
    const workspace = folderWith(Object.fromEntries(folders.map((folder) => [`${folder}/agent.log`, ''])));
    for (const folder of folders)
      truncateSync(path.join(workspace, folder, 'agent.log'), 0.4 * MAX_LOG_MEGABYTES * 1024 * 1024);

    pruneLogs(workspace, 'work', new Set([folders[0]]));
    const left = (story?: string) => listLogs(workspace, 'work', story).map(({ folder }) => folder);
    assert.deepEqual(left(), [folders[0], folders[3], folders[4]]);
    assert.deepEqual(left('A'), [folders[0]]);
  });
});
