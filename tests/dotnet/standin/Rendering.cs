// The stand-in's shaders and materials. Nothing is drawn.
using System;

namespace UnityEngine
{
    public struct Color
    {
        public float r, g, b, a;
        public Color(float r, float g, float b) => (this.r, this.g, this.b, a) = (r, g, b, 1);
    }

    public sealed class Shader : Object
    {
        internal string Source;
    }

    public class Material : Object
    {
        public Material(Shader shader) => this.shader = shader ?? throw new ArgumentNullException(nameof(shader));
        public Shader shader { get; set; }
        public Color color { get; set; }
    }

    public class Renderer : Component
    {
        /// <summary>Null stands for the material that Unity gives a primitive, which is pink in a URP player.</summary>
        public Material sharedMaterial { get; set; }
    }

    public class MeshRenderer : Renderer { }
}
