using Lodur;
using Lodur.Unity;
using UnityEngine;

/// <summary>Put this on an empty object in an empty scene, and press Play. The Console shows what Joe feels.</summary>
public sealed class HotPlate : MonoBehaviour
{
    void Start()
    {
        var stage = gameObject.AddComponent<LodurStage>();
        stage.Happened += happened => Debug.Log(happened);

        AddSlab("floor", new Vector3(0, -0.5f, 0), new Vector3(20, 1, 20), new Color(0.4f, 0.4f, 0.4f));
        var plate = AddSlab("plate", new Vector3(0, -0.048f, 2), new Vector3(2, 0.1f, 1), new Color(0.8f, 0.2f, 0.1f))
            .AddComponent<LodurThing>();
        (plate.heated, plate.celsius) = (true, 200);

        var joe = new GameObject("joe").AddComponent<LodurCharacter>();
        joe.Character.Want(Objective.GoTo(new Vector3(0, 0, 5).ToLodur()), pull: 0.5);
    }

    static GameObject AddSlab(string title, Vector3 centre, Vector3 size, Color color)
    {
        var slab = GameObject.CreatePrimitive(PrimitiveType.Cube);
        (slab.name, slab.transform.position, slab.transform.localScale) = (title, centre, size);
        slab.GetComponent<MeshRenderer>().sharedMaterial =
            new Material(Resources.Load<Shader>("Lodur/Shape")) { color = color };
        return slab;
    }
}
