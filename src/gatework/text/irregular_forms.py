"""English forms that no stemmer brings back to their word.

Those that are also common words of their own, such as "left", "rose" and "saw", are not here.
"""

# English only: it is a word list.
_FORMS = """
arise arose arisen, become became, begin began begun, break broke broken, bring brought,
build built, buy bought, catch caught, choose chose chosen, come came, deal dealt, die dying,
draw drew drawn, drink drank drunk, drive drove driven, eat ate eaten, fall fell fallen,
fight fought, flee fled, fly flew flown, forbid forbade forbidden, forget forgot forgotten,
freeze froze frozen, give gave given, go went gone, grow grew grown, hear heard, hide hid hidden,
hold held, keep kept, know knew known, lead led, lend lent, lose lost, make made, mean meant,
meet met, pay paid, ride rode ridden, rise risen, run ran, say said, see seen, seek sought,
sell sold, send sent, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sleep slept,
speak spoke spoken, spend spent, stand stood, steal stole stolen, strike struck, take took taken,
teach taught, tell told, think thought, throw threw thrown, understand understood, wear wore worn,
win won, withdraw withdrew withdrawn, write wrote written, child children, foot feet, man men,
mouse mice, tooth teeth, wife wives, woman women
"""
BASE_FORMS = {form: base for base, *forms in map(str.split, _FORMS.split(",")) for form in forms}
