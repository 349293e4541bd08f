import { CLAUDE_CODE } from '../support/model/claude-code';
import { itIsAnAgent, realAgentFixture } from './agent-suite';

describe('Claude Code', function () {
  itIsAnAgent(realAgentFixture(this, CLAUDE_CODE));
});
