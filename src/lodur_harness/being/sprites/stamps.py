"""The default sprite's small parts, as character art. Each letter is a colour, and a space starts a row."""

INKS = {
    "k": "#3b2438",  # outline
    "w": "#ffffff",
    "e": "#6b4a78",
    "p": "#f7a39a",
    "m": "#a23a4e",
    "r": "#e2453f",
    "R": "#a82c40",
    "o": "#ff9a78",
    "y": "#ffefb8",
    "g": "#58a347",
    "d": "#e9dcbf",
    "Y": "#ffd04f",
    "s": "#bfe4ff",
}
EYES = {
    "open": ".kk. kwwk kwkk kkkk keek .kk.",
    "pleading": ".kk. kwkk kkkk kkwk kssk .kk.",
    "half": "kkkk kkkk keek .kk.",
    "shut": "k..k .kk. ....",
    "happy": ".kk. k..k k..k ....",
    "wide": ".kkk. kwwwk kwkwk kwkwk kwwwk .kkk.",
    "cross": "k...k .k.k. ..k.. .k.k. k...k",
}
MOUTHS = {
    "smile": "k..k .kk. ....",
    "small": ".kk. ....",
    "sad": ".kk. k..k",
    "open": "kkkk kmmk kppk .kk.",
    "wide": ".kkk. kmmmk kmmmk kpppk .kkk.",
    "full": "k....k .kkkk. k....k",
}
BLUSH = ".pp. pppp"
FRUIT = [  # after each bite
    ".....kgg.. ..kkkkgk.. .krrrkrrk. krrrrroork krrrrrrork kRrrrrrrrk kRrrrrrrrk .kRRrrrrk. ..kRRRRk.. ...kkkk...",
    ".....kgg.. ....kkgk.. ...kykrrk. ...kyyoork ..kyyrrork kkyyrrrrrk kRrrrrrrrk .kRRrrrrk. ..kRRRRk.. ...kkkk...",
    ".....kgg.. ....kkgk.. ...krkrrk. ....kyoork ....kyyork ....kyyrrk ...kyyrrrk ..kRyrrrk. ..kRRRRk.. ...kkkk...",
    ".....kgg.. ....kkgk.. ...krrrrk. ....kyyk.. ....kyyk.. ....kykk.. ....kyyk.. ...kyyyyk. ...kRRRRk. ....kkkk..",
]
EXTRAS = {
    "dust0": ".dd. dddd",
    "dust1": "..dd.. .dddd. dddddd .dddd.",
    "dust2": ".dd... dddd.. .dd.dd ....dd ......",
    "dust3": "d.... ...d. ..... .d... ..... .....",
    "rumble": "...w. w...w .w..w .w..w w...w ...w.",
    "crumbs": "..y. .... r... ...y .... .y..",
    "heart": ".kk.kk. korkrrk krrrrrk krrrrRk .krrRk. ..kRk.. ...k...",
    "star": "...k... ..kYk.. .kYYYk. kYYwYYk .kYYYk. ..kYk.. ...k...",
    "spirit": """
        ....s.s.... .....s..... ...sssss... ..sssssss.. .sssssssss. .ssesssess. .ssesssess. sssssssssss
        .sssssssss. ..sssssss.. ...sssss... ....sss.... .....sss...
    """,
}
