import path from 'node:path';
import type { RealAgent } from '../../real-agents/agent-suite';

export const OPENCODE: RealAgent = {
  setting: 'opencode',
  spec: 'opencode-ai@1.19.5',
  connect(project, url) {
    Object.assign(project.env, {
      ANTHROPIC_API_KEY: 'made-up-for-tests',
      // It would install its plug-in library from npm at each first start.
      npm_config_offline: 'true',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
    });
    const settings = {
      model: 'anthropic/claude-sonnet-4-5',
      // Without this it may turn to a free model of its makers', which is not on loopback.
      enabled_providers: ['anthropic'],
      provider: { anthropic: { options: { baseURL: `${url}/v1` } } },
    };
    project.write({ [path.join(project.folder, 'home/.config/opencode/opencode.json')]: JSON.stringify(settings) });
  },
};
