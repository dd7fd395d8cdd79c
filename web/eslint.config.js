import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['report/bundle'] },
  js.configs.recommended,
  { files: ['tests/**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['**/*.ts'],
    ignores: ['tests/**'],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      'max-len': ['error', 140],
    },
  },
);
