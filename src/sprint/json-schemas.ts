import * as z from 'zod';
import { configSchema } from './config';
import { storiesSchema } from './stories';

/** What gives the two files completion and hover in an editor. The build writes them to `dist/schemas/`. */
export function jsonSchemas(): Record<'config' | 'stories', object> {
  const convert = (schema: z.ZodType) => ({
    ...z.toJSONSchema(schema, { target: 'draft-7', io: 'input' }),
    allowComments: true,
    allowTrailingCommas: true,
  });
  return { config: convert(configSchema), stories: convert(storiesSchema) };
}
