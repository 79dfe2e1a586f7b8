// Generated from spec/ and bindings/effect/mapping.ts by `npm run generate`. Do not edit.

