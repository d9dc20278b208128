// TypeScript 4.8 is older than this part of the web platform.
declare class DecompressionStream extends TransformStream {
  constructor(format: string);
}
