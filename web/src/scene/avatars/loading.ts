// Parses an avatar's file with three.js's loader, which is kept from asking for any URL.
import { Color, type Group, SRGBColorSpace, Texture } from "three";
import { GLTFLoader, type GLTFLoaderPlugin, type GLTFParser } from "three/addons/loaders/GLTFLoader.js";

const BASIS = "KHR_texture_basisu";
const GLOSSY = "KHR_materials_pbrSpecularGlossiness";

/** Each node of the result has its index in the file as `userData.node`. */
export async function parseAvatar(glb: Uint8Array): Promise<Group> {
  const loader = new GLTFLoader().register(imagesFromMemory).register(withoutBasis).register(diffuseOfGlossy);
  const { scene, parser } = await loader.parseAsync(glb.buffer as ArrayBuffer, "");
  scene.traverse((each) => {
    each.userData.node = parser.associations.get(each)?.nodes;
  });
  return scene;
}

/** The loader would fetch each image from a blob: URL, which the page's security policy forbids. */
function imagesFromMemory(parser: GLTFParser): GLTFLoaderPlugin {
  parser.loadImageSource = async (index) => {
    const bytes: ArrayBuffer = await parser.getDependency("bufferView", parser.json.images[index].bufferView);
    const image = await createImageBitmap(new Blob([bytes]), {
      premultiplyAlpha: "none",
      colorSpaceConversion: "none",
    });
    return Object.assign(new Texture(image), { needsUpdate: true });
  };
  return { name: "images from memory" };
}

/** KTX2 needs a decoder in WebAssembly, which the policy forbids too. Only a fallback for it is drawn. */
function withoutBasis(parser: GLTFParser): GLTFLoaderPlugin {
  return {
    name: BASIS,
    loadTexture: (index) => {
      const { source, extensions } = parser.json.textures[index];
      return source === undefined && extensions?.[BASIS] ? Promise.resolve(null as unknown as Texture) : null;
    },
  };
}

/** Older models keep their colour in this extension, which the loader no longer reads. */
function diffuseOfGlossy(parser: GLTFParser): GLTFLoaderPlugin {
  return {
    name: GLOSSY,
    extendMaterialParams: async (index, parameters) => {
      const glossy = parser.json.materials[index].extensions?.[GLOSSY];
      if (glossy?.diffuseFactor) parameters.color = new Color().fromArray(glossy.diffuseFactor);
      if (glossy?.diffuseTexture) await parser.assignTexture(parameters, "map", glossy.diffuseTexture, SRGBColorSpace);
    },
  };
}
