import { slowCopyCode } from '../../core/command-kit.ts';
import { tell } from './terminal.ts';

/** The library's advice names an option of its own, so the command gives it in its own words. */
export function rewordWarnings(): void {
  const printers = process.listeners('warning');
  process.removeAllListeners('warning').on('warning', (warning) => {
    if ('code' in warning && warning.code === slowCopyCode) {
      tell(
        'Copying the files took several seconds. To share dependencies between copies instead, put "storage": "layered" in sandbay.json.',
      );
    } else for (const print of printers) print(warning);
  });
}
