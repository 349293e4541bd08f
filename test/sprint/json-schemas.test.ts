import assert from 'node:assert/strict';
import { jsonSchemas } from '../../src/sprint/json-schemas';
import { assertHas } from '../support/builders';

/** Every property at any depth, with its description. */
function propertiesOf(node: unknown): [name: string, description: string | undefined][] {
  if (typeof node !== 'object' || node === null) return [];
  const { properties = {} } = node as { properties?: Record<string, { description?: string }> };
  const own = Object.entries(properties).map(([name, value]): [string, string | undefined] => [
    name,
    value.description,
  ]);
  return [...own, ...Object.values(node).flatMap(propertiesOf)];
}

describe('the JSON schemas', () => {
  const { config, stories } = jsonSchemas();

  it('describe every property, for the hover', () => {
    const all = propertiesOf([config, stories]);
    for (const deep of ['model', 'idleSeconds', 'dependsOn'])
      assert.ok(
        all.some(([name]) => name === deep),
        deep,
      );
    assert.deepEqual(
      all.filter(([, description]) => !description),
      [],
    );
  });

  it('ask only for what the readers ask for, and allow what they allow', () => {
    const relaxed = { allowComments: true, allowTrailingCommas: true };
    assertHas(config, { ...relaxed, required: ['checkScript'], additionalProperties: false });
    assertHas(stories, { ...relaxed, required: ['stories'], additionalProperties: {} });
  });
});
