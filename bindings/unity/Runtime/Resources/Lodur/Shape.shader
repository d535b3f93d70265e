// Draws a puppet's shapes in any render pipeline. Each pipeline's lit shader fails in the others, and a player holds
// one only if a scene uses it. All three draw a pass that has no LightMode, and a player holds all of Resources.
Shader "Lodur/Shape"
{
    Properties
    {
        _Color ("Color", Color) = (0.85, 0.72, 0.6, 1)
    }

    CGINCLUDE
    #include "UnityCG.cginc"

    float4 _Color;

    struct Fragment
    {
        float4 position : SV_POSITION;
        float3 normal : TEXCOORD0;
        UNITY_VERTEX_OUTPUT_STEREO
    };

    Fragment Project(appdata_base input)
    {
        Fragment output = (Fragment)0;
        UNITY_SETUP_INSTANCE_ID(input);
        UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(output);
        output.position = UnityObjectToClipPos(input.vertex);
        output.normal = UnityObjectToWorldNormal(input.normal);
        return output;
    }

    // The light is fixed, because each pipeline passes the scene's lights in a way of its own.
    float4 Shade(Fragment input) : SV_Target
    {
        float facing = 0.5 + 0.5 * dot(normalize(input.normal), normalize(float3(0.4, 0.8, -0.45)));
        return float4(_Color.rgb * lerp(0.2, 1.0, facing * facing), 1);
    }

    float4 Depth(Fragment input) : SV_Target { return float4(input.position.z, 0, 0, 0); }

    float4 Normal(Fragment input) : SV_Target { return float4(normalize(input.normal), 0); }
    ENDCG

    // HDRP draws its shadows and its depth with matrices of its own, so it gets the colour alone.
    SubShader
    {
        Tags { "RenderPipeline" = "HDRenderPipeline" "RenderType" = "Opaque" }

        Pass
        {
            CGPROGRAM
            #pragma vertex Project
            #pragma fragment Shade
            ENDCG
        }
    }

    // For URP and the built-in pipeline.
    SubShader
    {
        Tags { "RenderType" = "Opaque" }

        Pass
        {
            CGPROGRAM
            #pragma vertex Project
            #pragma fragment Shade
            ENDCG
        }

        // With depth priming on, URP hides whatever lacks these two passes.
        Pass
        {
            Tags { "LightMode" = "DepthOnly" }
            ColorMask R

            CGPROGRAM
            #pragma vertex Project
            #pragma fragment Depth
            ENDCG
        }

        Pass
        {
            Tags { "LightMode" = "DepthNormalsOnly" }

            CGPROGRAM
            #pragma vertex Project
            #pragma fragment Normal
            ENDCG
        }

        UsePass "Legacy Shaders/VertexLit/SHADOWCASTER"
    }
}
