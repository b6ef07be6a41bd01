import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['assets/sdk/types/', 'bin/', 'data/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.nodeBuiltin } },
    rules: {
      eqeqeq: 'error',
      'prefer-const': 'error',
      // Users' text must stay text.
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({ property, message: 'Use textContent.' })),
      ],
    },
  },
];
