import { join } from 'node:path';
import { readText, type Survey } from '../survey.ts';
import { netrcLogin } from './netrc.ts';

const knownKeys = ['GOPROXY', 'GOSUMDB', 'GOPRIVATE', 'GONOPROXY', 'GONOSUMDB', 'GOINSECURE'];

export function surveyGo(survey: Survey): void {
  const { env, home, configHome } = survey;
  const folder = process.platform === 'darwin' ? join(home, 'Library/Application Support') : configHome;
  const text = env.GOENV === 'off' ? undefined : readText(env.GOENV || join(folder, 'go/env'));
  const written = new Map([...(text ?? '').matchAll(/^(\w+)=(.*)$/gm)].map(([, key, value]) => [key, value]));

  const locate = (entry: string): string => {
    if (/^(direct|off)$/.test(entry)) return entry;
    // Go takes a bare host for HTTPS.
    const url = entry.includes(':/') || entry.startsWith('/') ? entry : `https://${entry}`;
    return survey.location('go', url, (host) => (url.startsWith('https:') ? netrcLogin(survey, host) : undefined));
  };
  const lines = knownKeys.flatMap((key) => {
    const value = (env[key] || written.get(key))?.replace(/\s+/g, ' ').trim();
    if (!value) return [];
    if (key === 'GOPROXY') return `${key}=${value.replace(/[^,| ]+/g, locate)}\n`;
    // A checksum database is a key, and perhaps a URL after it.
    return `${key}=${key === 'GOSUMDB' ? value.replace(/(?<= )\S+/g, locate) : value}\n`;
  });
  survey.write('.config/go/env', lines.join(''));
}
