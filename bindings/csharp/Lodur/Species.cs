namespace Lodur
{
    /// <summary>A built-in species, or one from <see cref="Crowd.AddSpecies"/>, which holds in that crowd.</summary>
    public enum Species
    {
        Human = Constants.Human,
        Being = Constants.Being,
    }
}
