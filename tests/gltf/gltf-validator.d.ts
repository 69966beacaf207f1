// The package has no types of its own.
declare module "gltf-validator" {
  export function validateBytes(
    data: Uint8Array,
  ): Promise<{ issues: { numErrors: number; numWarnings: number; messages: unknown[] } }>;
}
