// A scene's text in a link. It stands after the #, which browsers do not send to the host.

import { strFromU8, strToU8 } from "fflate";

const MARK = "#scene=";
/** Twenty times the largest scene of the gallery. A few bytes can unpack to gigabytes, so this is checked as they do. */
const MAX_BYTES = 64 * 1024;
const LIMIT = `a link can hold a scene of ${MAX_BYTES / 1024} KiB`;

export function hasScene(address: Location): boolean {
  return address.hash.startsWith(MARK);
}

export async function linkTo(text: string): Promise<string> {
  const bytes = new Blob([text]);
  if (bytes.size > MAX_BYTES) throw new Error(`This scene is too long: ${LIMIT}. Download it, and send the file.`);
  const packed = await new Response(bytes.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(strFromU8(new Uint8Array(packed), true));
  return `${location.origin}${location.pathname}${MARK}${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function sceneIn(address: Location): Promise<string> {
  let size = 0;
  const limiter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new RangeError(LIMIT);
      output.enqueue(chunk);
    },
  });
  try {
    const packed = strToU8(atob(address.hash.slice(MARK.length).replaceAll("-", "+").replaceAll("_", "/")), true);
    const unpacked = new Blob([packed as BlobPart]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(unpacked.pipeThrough(limiter)).text();
  } catch {
    throw new Error(
      size > MAX_BYTES
        ? `The scene in this link is too long: ${LIMIT}. Ask for its file.`
        : "This link is damaged, or was cut short. Ask for it again, and copy all of it.",
    );
  }
}
