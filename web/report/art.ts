// The game's own art for one sheet, painted once at about the size of its own pixels.

import type { Art } from './data.ts';
import { make } from './dom.ts';
import type { Box } from './geometry.ts';
import { penOf } from './palette.ts';

const LONGEST_SIDE = 4096;

function withoutColour(image: HTMLImageElement, colour: string): HTMLCanvasElement {
  const canvas = make('canvas', { width: image.width, height: image.height });
  const pen = penOf(canvas, true);
  pen.drawImage(image, 0, 0);
  const pixels = pen.getImageData(0, 0, image.width, image.height);
  const view = new DataView(pixels.data.buffer);
  const unwanted = parseInt(colour.replace('#', ''), 16);
  for (let at = 0; at < view.byteLength; at += 4) {
    if (view.getUint32(at) >>> 8 === unwanted) view.setUint32(at, 0);
  }
  pen.putImageData(pixels, 0, 0);
  return canvas;
}

async function decode(address: string | undefined, transparent: string): Promise<CanvasImageSource | undefined> {
  if (address === undefined) return undefined;
  const image = make('img', { src: address });
  const isSound = await image.decode().then(() => true, () => false);
  if (!isSound) return undefined;
  return transparent ? withoutColour(image, transparent) : image;
}

/** It fills `box`. Undefined if none of its images is there. */
export async function paintArt(art: Art, box: Box, files: Record<string, string>): Promise<HTMLCanvasElement | undefined> {
  const images = await Promise.all(art.images.map(([file, transparent]) => decode(files[file], transparent)));
  if (!images.some(Boolean)) return undefined;
  const [width, height] = [box[2] - box[0], box[3] - box[1]];
  const finest = art.stamps.reduce((most, stamp) => Math.max(most, stamp[3] / Math.hypot(stamp[5], stamp[6])), 0);
  const scale = Math.min(finest, LONGEST_SIDE / Math.max(width, height));
  const canvas = make('canvas', { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
  const pen = penOf(canvas, true);
  pen.imageSmoothingEnabled = false;
  let [x, y] = [-box[0], -box[1]];
  for (let i = 0; i < art.sprites.length; i += 3) {
    const [dx = 0, dy = 0, number = -1] = art.sprites.slice(i, i + 3);
    [x, y] = [x + dx, y + dy];
    const stamp = art.stamps[number];
    const image = images[stamp?.[0] ?? -1];
    if (!stamp || !image) continue;
    const [, left, top, across, down, a, b, c, d, opacity] = stamp;
    pen.setTransform(a * scale, b * scale, c * scale, d * scale, x * scale, y * scale);
    pen.globalAlpha = opacity;
    pen.drawImage(image, left, top, across, down, 0, 0, 1, 1);
  }
  return canvas;
}
