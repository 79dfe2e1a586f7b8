import { Survey } from '../survey.ts';
import { surveyNpm } from './npm.ts';

const readers: readonly ((survey: Survey) => void | Promise<void>)[] = [surveyNpm];

export async function surveyAll(placeholders: boolean): Promise<Survey> {
  const survey = new Survey(placeholders);
  for (const read of readers) await read(survey);
  return survey;
}
