using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lodur.Tests")]
