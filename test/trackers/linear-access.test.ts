import assert from 'node:assert/strict';
import { urlIn } from '../../src/trackers/linear/access';
import { assertRefused } from '../support/problems';

describe("Linear's URL", () => {
  it('is https, or http on this machine', () => {
    assert.equal(urlIn({ LINEAR_API_URL: ' ' }).href, 'https://api.linear.app/graphql');
    for (const url of ['https://proxy.example/graphql', 'http://127.0.0.1:8/graphql', 'http://[::1]/'])
      assert.equal(urlIn({ LINEAR_API_URL: url }).href, url);
    for (const url of ['http://proxy.example', 'http://localhost.example', 'https://a:b@proxy.example', 'linear'])
      assertRefused(() => urlIn({ LINEAR_API_URL: url }), 'invalid-input', 'LINEAR_API_URL');
  });
});
