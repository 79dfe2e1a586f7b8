import { Survey } from '../survey.ts';
import { surveyCargo } from './cargo.ts';
import { surveyGo } from './go.ts';
import { surveyMaven } from './maven.ts';
import { surveyNpm } from './npm.ts';
import { surveyPip } from './pip.ts';
import { surveyUv } from './uv.ts';
import { surveyYarn } from './yarn.ts';

export async function surveyAll(placeholders: boolean): Promise<Survey> {
  const survey = new Survey(placeholders);
  for (const read of [surveyNpm, surveyYarn, surveyPip, surveyUv, surveyCargo, surveyMaven, surveyGo])
    await read(survey);
  return survey;
}
