"""The words of the simulated school: what is taught, and the stock that names are drawn from."""

SUBJECTS = {
    "Biology": {
        "Cells": ("Looking at cells", "Diffusion and osmosis", "How cells divide"),
        "The body": ("Enzymes and digestion", "The heart and blood", "Breathing"),
        "Plants": ("Photosynthesis", "Water in plants", "Flowers and seeds"),
        "Ecology": ("Food webs", "The carbon cycle", "Biodiversity"),
    },
    "History": {
        "Before the factories": ("Village life in 1750", "Enclosure", "Trade and empire"),
        "Industry": ("Cotton mills", "Coal and steam", "Canals and railways"),
        "The new towns": ("Children at work", "Cholera and clean water", "The workhouse"),
        "Reform": ("The Chartists", "Trade unions", "Votes for women"),
    },
    "Programming": {
        "First programs": ("Values and variables", "Making decisions", "Loops"),
        "Organising data": ("Lists", "Working with text", "Dictionaries"),
        "Organising code": ("Functions", "Finding bugs", "Writing tests"),
        "Real tasks": ("Reading files", "Searching and sorting", "Drawing charts"),
    },
}

# Given names from many languages, crossed at random with trees, birds and stones.
GIVEN_NAMES = (
    "Aarav", "Abeni", "Aiko", "Alba", "Amara", "Anders", "Anouk", "Arjun", "Bao", "Bruno", "Camila",
    "Chidi", "Dalia", "Dmitri", "Elif", "Emeka", "Esme", "Farah", "Finn", "Freya", "Goran", "Hana",
    "Hugo", "Idris", "Imani", "Inés", "Jamal", "Jonas", "Kaia", "Kenji", "Kofi", "Layla", "Leilani",
    "Luca", "Malik", "Marek", "Mateo", "Mei", "Mina", "Nadia", "Niamh", "Nikos", "Noor", "Omar",
    "Oona", "Paolo", "Priya", "Rafael", "Rohan", "Sana", "Sefa", "Søren", "Tariq", "Thandi",
    "Tomás", "Uma", "Wanjiru", "Yara", "Yusuf", "Zoë",
)  # fmt: skip
FAMILY_NAMES = (
    "Acacia", "Agate", "Alder", "Aspen", "Avocet", "Basalt", "Beech", "Birch", "Bittern", "Cedar",
    "Cobalt", "Curlew", "Cypress", "Dunlin", "Egret", "Elm", "Finch", "Flint", "Garnet", "Ginkgo",
    "Granite", "Hawthorn", "Hazel", "Heron", "Ibis", "Jasper", "Juniper", "Kestrel", "Larch",
    "Linnet", "Magnolia", "Maple", "Marble", "Myrtle", "Onyx", "Opal", "Oriole", "Osprey", "Petrel",
    "Pipit", "Plover", "Poplar", "Quartz", "Rowan", "Sequoia", "Slate", "Tamarind", "Topaz",
    "Willow", "Wren",
)  # fmt: skip

# A text and a quiz by title, so that a preview of the demo's current lesson has something to try.
MATERIALS = {
    "Reading: Water in plants": (
        "Water enters a plant through its root hairs, by osmosis. It climbs the stem in xylem, "
        "which are long hollow tubes.\n\nIn the leaves it evaporates and escapes through tiny "
        "pores called stomata. This is transpiration, and it pulls more water up behind it.",
        "",
    ),
    "Think it over: Water in plants": (
        "A pot plant wilts sooner on a windy windowsill than in a still room. Why might that be?",
        "",
    ),
    "Quiz: Water in plants": (
        "",
        "Which tubes carry water up the stem?\nPhloem\n* Xylem\nVeins\n\n"
        "How does water enter the root hairs?\n* By osmosis\nBy transpiration\nBy respiration\n\n"
        "When does a plant lose water fastest?\nOn a cold, damp night\n* On a hot, windy day",
    ),
}
