import { unformatted } from '../source';

/** From the tests that generators write: React's, Vue's, Angular's, Nest's, Playwright's, Laravel's, Rails's, Cargo's. */
const SAMPLES = [
  'renders learn react link',
  'Hello Vitest',
  'should render title',
  'expect(appController.getHello()).toBe("Hello World!")',
  'page.goto("https://playwright.dev/")',
  'test_the_application_returns_a_successful_response',
  'add some examples to (or delete)',
  'fn it_works() { let result = add(2, 2);',
].map(unformatted);

/** Such a test is there to be replaced. */
export function isPlaceholder(code: string): boolean {
  const plain = unformatted(code);
  return SAMPLES.some((sample) => plain.includes(sample));
}
