import { describeConformance } from '../../../conformance/index.ts';
import { launcher } from '../../index.ts';
import { machine } from './fixtures/machine.ts';

await describeConformance({ provider: launcher({ argv: machine().argv }) });

await describeConformance({ provider: launcher({ argv: machine({ node: false }).argv, scriptOnStdin: true }) });
