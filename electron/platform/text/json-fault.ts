import { printParseErrorCode, visit } from 'jsonc-parser';

/**
 * Where and why `JSON.parse` refused a text, such as `comma expected on line 3`. Its own message quotes a piece of
 * the text, which may be part of a secret and is too short for masking to recognise.
 */
export function jsonFault(text: string): string {
  let fault: string | undefined;
  const onError = (code: number, _offset: number, _length: number, line: number): void => {
    fault ??= `${printParseErrorCode(code)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()} on line ${line + 1}`;
  };
  visit(text, { onError }, { disallowComments: true });
  return fault ?? 'invalid symbol';
}
