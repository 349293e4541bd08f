import type { RealAgent } from '../../real-agents/agent-suite';

export const CODEX: RealAgent = {
  // The default model calls its tools from JavaScript, which a script cannot play. Codex prints the same for both.
  setting: { kind: 'codex', model: 'gpt-5.5' },
  spec: '@openai/codex@0.177.3',
  connect(project, url) {
    project.env.SCRIPTED_API_KEY = 'made-up-for-tests';
    project.write({
      [`${project.env.HOME}/.codex/config.toml`]: `
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_API_KEY"
request_max_retries = 0
stream_max_retries = 1
`,
    });
  },
};
