import type { RealAgent } from '../../real-agents/agent-suite';

export const GEMINI: RealAgent = {
  // With no model named, it would first ask one model which to use.
  setting: { kind: 'gemini', model: 'gemini-2.5-pro' },
  spec: '@google/gemini-cli@0.72.0',
  connect(project, url) {
    Object.assign(project.env, {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'made-up-for-tests',
      GEMINI_TELEMETRY_ENABLED: 'false',
    });
    const settings = {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    };
    project.write({ [`${project.env.HOME}/.gemini/settings.json`]: JSON.stringify(settings) });
  },
};
