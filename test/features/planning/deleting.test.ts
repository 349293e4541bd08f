import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { planned, REQUIREMENTS, scriptRole } from '../../support/engine/planning';
import { createProject } from '../../support/engine/project';

async function projectWithPlan() {
  const project = createProject({ stories: [] });
  const stories = [planned('A', { description: 'Writes a file.\nOne row a bill.' })];
  scriptRole(project, 'planner', { requirements: REQUIREMENTS, stories });
  return { project, shown: (await project.ralph('quick-plan', 'Export').exits(0)).stdout };
}

describe('discarding and deleting', () => {
  it('shows descriptions in a plan, whose ticket awaits no approval once the plan is discarded', async () => {
    const { project, shown } = await projectWithPlan();
    assert.match(shown, /Story A\n {5}Writes a file\.\n {5}One row a bill\.\n {5}- A works/);
    await project.refuses(['delete-ticket', '1', '-y'], 'plan-waiting');
    await project.ralph('discard-plan').exits(0);
    assert.match((await project.ralph('tickets').exits(0)).stdout, /^1-export {2}New · Next: ralph-sprint refine/);

    await project.refuses(['delete-ticket', '1'], 'needs-terminal', '--yes');
    project.write({ '.ralph/tickets/1-export.json': '{ broken', '.ralph/tickets/earlier/1-export.1.md': 'Old' });
    await project.ralph('delete-ticket', '1', '--yes').exits(0);
    assert.deepEqual(readdirSync(project.path('.ralph/tickets'), { recursive: true }), ['earlier']);
  });

  it("keeps a deleted ticket's requirements for its stories, and gives its id to no other ticket", async () => {
    const { project } = await projectWithPlan();
    await project.ralph('approve-plan').exits(0);
    await project.ralph('delete-ticket', '1', '--yes').exits(0);
    assert.match((await project.ralph('run', '--dry-run').exits(0)).stdout, /Bills can be exported/);
    assert.match((await project.ralph('ticket', 'Export').exits(0)).stdout, /2-export\.md/);
  });
});
