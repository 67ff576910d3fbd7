"""Function words, which neither begin nor end a phrase."""

STOP_WORDS = frozenset(
    """
    a an the this that these those such some any each every all both either neither no another other
    others
    i me my mine we us our ours you your yours he him his she her hers it its they them their theirs
    myself ourselves yourself himself herself itself themselves something anything nothing
    everything someone anyone everyone who whom whose which what when where why how whether whereas
    there here
    up down out off over about above across after against along among around as at before behind
    below beside besides between beyond by despite during except for from in into of on onto per
    since than through throughout to toward towards under unless until upon versus via vs with
    within without
    and or but nor so yet if because although though while however therefore thus hence then also
    moreover furthermore not only just very too quite rather even still already again ever never
    often more most much several am is are was were be been being have has had having do does did
    done can cannot could may might must shall should will would etc et al e.g. i.e. ok yes
    """.split()
)

# For the languages that Stopwords ISO lacks.
_OWN_LISTS = {
    "ne": """र वा तर पनि नै मा को का की ले लाई बाट देखि सम्म सँग लागि छ छन् छैन हो होइन थियो थिए हुन्छ हुन हुने
        भयो भएको भने गर्न गर्ने गरेको गर्छ यो त्यो यी ती यस त्यस यसको एक म हामी तिमी तपाईं उनी ऊ उनको आफ्नो
        के किन कसरी जुन जब सबै केही धेरै अनि तथा एवं यदि किनभने""",
    "ta": """ஒரு மற்றும் அல்லது ஆனால் இந்த அந்த இது அது இவை அவை என்று என என்ற என்பது நான் நாம் நாங்கள் நீ
        நீங்கள் அவர் அவன் அவள் அவர்கள் அதன் இதன் தனது உள்ள உள்ளது உள்ளன இல்லை ஆகும் இருந்து இருந்தது
        வரை மூலம் மீது போது பின்னர் முன் போன்ற மேலும் மிகவும் பல சில எல்லா என்ன ஏன் எப்படி வேண்டும்""",
    "yi": """דער די דאָס דאס דעם אַ א אַן אן און אָדער אדער אָבער אבער אין אויף פֿון פון צו מיט בײַ ביי פֿאַר
        פאר נאָך נאך איבער אונטער איך דו ער זי עס מיר איר זיי מען זיך זײַן זיין איז זענען זײַנען געווען האָט
        האט האָבן האבן וועט ווערט ניט נישט אויך נאָר נאר אַז אז ווי וואָס וואס ווער ווען וווּ אַלע אלע זייער""",
    "sr": "šta ko gde takođe uvek pre posle ovde",
}
# Its lists hold some common nouns and adjectives, which phrases need.
_CONTENT_WORDS = {
    "de": "gott mann mensch menschen mittel ordnung recht rechte suche wissen zeit",
    "es": "acuerdo cuenta empleo estado estados general medio momento pais tiempo trabajo valor",
    "fr": """droite effet essai force mine naturel naturelle naturelles parole personne personnes
        pièce retour valeur voie état""",
    "it": """citta città consiglio forza futuro generale gruppo mezzo momento mondo paese persone
        registrazione tempo titolo uomo vita""",
    "pt": """apoio conselho corrente estado geral grupo local meio nível número obra pessoas povo
        sistema tempo trabalho valor viagem área""",
    "ru": """белый вода война времени время глаз голова голос город деньги дорога душа жена женщина
        жизнь земля книга лицо люди мать машина место мира москва народ нога отец путь работа
        ребенок россия рука русский свет сила слово советский стол страна улица человек""",
}
_SERBIAN_CYRILLIC = str.maketrans("abvgdđežzijklmnoprstćufhcčš", "абвгдђежзијклмнопрстћуфхцчш")


def stop_words_of(code: str) -> frozenset[str]:
    """Those of a language other than English, by its ISO 639-1 code."""
    from stopwordsiso import stopwords

    words = set(_OWN_LISTS.get(code, "").split()) | stopwords("hr" if code == "sr" else code)
    if code == "sr":
        joined = " ".join(words).replace("lj", "љ").replace("nj", "њ").replace("dž", "џ")
        words.update(joined.translate(_SERBIAN_CYRILLIC).split())
    return frozenset(words.difference(_CONTENT_WORDS.get(code, "").split()))
