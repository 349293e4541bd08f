import { t } from '@vscode/l10n';
import * as z from 'zod';
import { readBoard } from '../../project/board/live-board';
import { COMMANDS } from '../../protocol/commands/catalogue';
import { cardOf } from '../../sprint/board';
import { UserError } from '../../sprint/problem';
import { addTicket, readTicket, ticketIds } from '../../store/tickets';
import { action } from '../action';

export const reviewActions = {
  /** `finding` is its number in the story, from 1. A finding that has a ticket already gets no second one. */
  ticketFromFinding: action(
    { story: z.string(), finding: z.string().optional() },
    async (input, { workspace, prompt }) => {
      const card = cardOf(await readBoard(workspace), input.story);
      const { findings = [] } = card.landed?.facts ?? {};
      const text =
        input.finding === undefined
          ? await prompt.choose(
              { title: COMMANDS.ticketFromFinding.title, hint: t`Which finding?` },
              findings.map((value) => ({ value, label: value })),
            )
          : findings[Number(input.finding) - 1];
      if (text === undefined) {
        const cause =
          findings.length === 1
            ? t`There is no finding with that number. ${card.id} has 1 finding.`
            : t`There is no finding with that number. ${card.id} has ${findings.length} findings.`;
        throw new UserError({ kind: 'not-found', cause, remedy: t`The sprint's report lists the findings.` });
      }
      const tickets = ticketIds(workspace).map((id) => readTicket(workspace, id));
      return tickets.find(({ wish }) => wish.trim() === text) ?? addTicket(workspace, text);
    },
  ),
};
