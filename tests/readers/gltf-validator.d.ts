// The package ships no types.
declare module "gltf-validator" {
  interface Message {
    code: string;
    /** 0 error, 1 warning, 2 information, 3 hint. */
    severity: number;
  }
  export function validateBytes(data: Uint8Array): Promise<{ issues: { messages: Message[] } }>;
}
