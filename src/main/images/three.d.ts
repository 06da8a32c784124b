// The little of three.js that is used, for its OpenEXR codec. Its own types would bring six more packages.
declare module 'three/examples/jsm/exporters/EXRExporter.js' {
  export class EXRExporter {
    parse(texture: object, options: { type: number }): Promise<Uint8Array>;
  }
}

declare module 'three/examples/jsm/loaders/EXRLoader.js' {
  export class EXRLoader {
    setDataType(type: number): this;
    parse(file: ArrayBuffer): { data: Float32Array };
  }
}

declare module 'three/src/constants.js' {
  export const FloatType: number;
  export const RGBAFormat: number;
}
