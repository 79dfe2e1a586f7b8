import { escapeControls, events } from '../../core/command-kit.ts';
import { tell } from './terminal.ts';

const shown = (value: unknown): string =>
  typeof value === 'number'
    ? `${Math.round(value)}`
    : /^[\w.:-]+$/.test(`${value}`)
      ? `${value}`
      : JSON.stringify(value);

export const eventLine = (event: object): string =>
  escapeControls(
    Object.entries(event)
      .map(([name, value]) => `${name}=${shown(value)}`)
      .join(' '),
  );

export const printEvents = (): void => events.subscribe((event) => tell(eventLine(Object(event))));
