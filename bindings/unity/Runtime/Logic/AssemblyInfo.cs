using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Lodur.Unity")]
[assembly: InternalsVisibleTo("Lodur.Tests")]
