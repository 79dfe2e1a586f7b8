import { Survey } from '../survey.ts';
import { surveyCargo } from './cargo.ts';
import { surveyGo } from './go.ts';
import { surveyMaven } from './maven.ts';
import { surveyNpm } from './npm.ts';
import { surveyPip } from './pip.ts';
import { surveyUv } from './uv.ts';
import { surveyYarn } from './yarn.ts';

type Reader = (survey: Survey) => void | Promise<void>;

const namingAuthorities = [surveyNpm, surveyYarn, surveyPip, surveyCargo];

async function surveyWith(readers: readonly Reader[], placeholders: boolean): Promise<Survey> {
  const survey = new Survey(placeholders);
  for (const read of readers) await read(survey);
  return survey;
}

export const surveyAll = (placeholders: boolean): Promise<Survey> =>
  surveyWith([surveyNpm, surveyYarn, surveyPip, surveyUv, surveyCargo, surveyMaven, surveyGo], placeholders);

/** The PEM files of the authorities that the settings trust. Every jail that opens asks, so it reads no more than it must. */
export const registryCertificates = async (): Promise<string[]> => [
  ...(await surveyWith(namingAuthorities, false)).certificates,
];
