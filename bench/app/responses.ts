import type { Page } from 'playwright-core';

const SELECTION = '[aria-label="Timeline selection"]';

/** Milliseconds for each of a user's actions, the first use of each included. */
export async function timeResponses(page: Page): Promise<Record<string, number[]>> {
  const times: Record<string, number[]> = {};
  const time = async (action: string, selector: string, act: () => Promise<void>): Promise<void> => {
    // A user pauses between actions, and the last one's later effects should not fall on this one.
    await page.waitForTimeout(250);
    await page.evaluate(`probes.expectAnswer(${JSON.stringify(selector)})`);
    await act();
    (times[action] ??= []).push(await page.evaluate('probes.answerMs'));
  };
  const box = (await page.getByTestId('timeline').boundingBox())!;
  const clickCommand = (share: number) => () => page.mouse.click(box.x + box.width * share, box.y + 33);
  const press = (key: string) => () => page.keyboard.press(key);

  for (const share of [0.2, 0.5, 0.8]) await time('click on a command', SELECTION, clickCommand(share));
  for (const key of ['.', '[', ']']) await time('step by key', SELECTION, press(key));
  const [firstTab, ...otherTabs] = await page.getByRole('tab').allTextContents();
  for (const name of [...otherTabs, firstTab]) {
    const shown = name === 'Dependencies' ? '.graph-svg' : '[role=tabpanel]';
    await time('switch of tab', shown, () => page.getByRole('tab', { name }).click());
  }
  await page.getByRole('tab', { name: 'Dependencies' }).click();
  for (const share of [0.3, 0.6]) await time('graph of a clicked command', '.graph-svg', clickCommand(share));
  await page.getByRole('tab', { name: 'Overview' }).click();

  await page.keyboard.press('Escape');
  await page.keyboard.press('/');
  for (const letter of 'gem') await time('search', '[aria-label=Matches]', press(letter));
  for (const key of ['Enter', 'Enter']) await time('next match', SELECTION, press(key));
  return times;
}
