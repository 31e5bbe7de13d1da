error:
  en: Sorry, something went wrong. Please try again.
  de: Entschuldigung, etwas ist schiefgelaufen. Bitte versuchen Sie es noch einmal.
  es: Lo siento, algo ha salido mal. Por favor, inténtelo de nuevo.
  fr: Désolé, une erreur s'est produite. Veuillez réessayer.
  it: Spiacente, qualcosa è andato storto. Riprovi, per favore.
  nl: Sorry, er is iets misgegaan. Probeer het opnieuw.
  pt: Desculpe, algo correu mal. Por favor, tente novamente.
invalid_answer:
  en: Sorry, I didn't understand that.
  de: Entschuldigung, das habe ich nicht verstanden.
  es: Lo siento, no lo he entendido.
  fr: Désolé, je n'ai pas compris.
  it: Mi scusi, non ho capito.
  nl: Sorry, dat heb ik niet begrepen.
  pt: Desculpe, não entendi.
stale_button:
  en: That button is no longer active.
  de: Diese Schaltfläche ist nicht mehr aktiv.
  es: Ese botón ya no está activo.
  fr: Ce bouton n'est plus actif.
  it: Questo pulsante non è più attivo.
  nl: Die knop is niet meer actief.
  pt: Esse botão já não está ativo.
handover:
  en: I'm passing you to a member of our team.
  de: Ich verbinde Sie mit jemandem aus unserem Team.
  es: Le paso con una persona de nuestro equipo.
  fr: Je vous mets en relation avec un membre de notre équipe.
  it: La metto in contatto con una persona del nostro team.
  nl: Ik verbind u door met een medewerker.
  pt: Vou transferir a conversa para alguém da nossa equipe.
confirm:
  en: Shall I go ahead?
  de: Soll ich fortfahren?
  es: ¿Quiere que continúe?
  fr: Voulez-vous que je continue ?
  it: Posso procedere?
  nl: Zal ik doorgaan?
  pt: Posso continuar?
cancelled:
  en: All right, I've stopped there.
  de: In Ordnung, ich habe den Vorgang abgebrochen.
  es: De acuerdo, lo dejamos aquí.
  fr: D'accord, je m'arrête là.
  it: Va bene, mi fermo qui.
  nl: Goed, ik stop hiermee.
  pt: Está bem, paro por aqui.
timed_out:
  en: No confirmation came in time, so I haven't gone ahead.
  de: Es kam keine Bestätigung, daher habe ich nicht weitergemacht.
  es: No llegó la confirmación a tiempo, así que no he continuado.
  fr: Sans confirmation à temps, je n'ai pas continué.
  it: La conferma non è arrivata in tempo, quindi non ho proceduto.
  nl: Er kwam niet op tijd een bevestiging, dus ik ben niet doorgegaan.
  pt: A confirmação não chegou a tempo, por isso não continuei.
waiting:
  en: This is still in progress. I'll write as soon as there is news.
  de: Das ist noch in Bearbeitung. Ich melde mich, sobald es Neuigkeiten gibt.
  es: Sigue en curso. Le escribiré en cuanto haya novedades.
  fr: C'est toujours en cours. Je vous écris dès qu'il y a du nouveau.
  it: È ancora in corso. Le scrivo appena ci sono novità.
  nl: Dit loopt nog. Ik laat het weten zodra er nieuws is.
  pt: Ainda está em andamento. Aviso assim que houver novidades.
corrected:
  en: Thanks, I've changed that.
  de: Danke, das habe ich geändert.
  es: Gracias, lo he cambiado.
  fr: Merci, c'est modifié.
  it: Grazie, l'ho modificato.
  nl: Bedankt, dat heb ik aangepast.
  pt: Certo, já alterei.
correction_refused:
  en: Sorry, I can't change that any more, because it has already been acted on.
  de: Das kann ich leider nicht mehr ändern, weil es bereits ausgeführt wurde.
  es: Lo siento, ya no puedo cambiarlo porque ya se ha tramitado.
  fr: Désolé, je ne peux plus le modifier, car cela a déjà été traité.
  it: Spiacente, non posso più modificarlo perché è già stato eseguito.
  nl: Dat kan ik helaas niet meer wijzigen, omdat het al is verwerkt.
  pt: Desculpe, já não posso alterar isso, porque já foi processado.
which_one:
  en: Which of these do you mean?
  de: Was davon meinen Sie?
  es: ¿A cuál de estas opciones se refiere?
  fr: De quoi s'agit-il ?
  it: Quale di queste opzioni intende?
  nl: Welke van deze bedoelt u?
  pt: A qual destas opções se refere?
did_you_mean:
  en: Is this what you mean?
  de: Meinen Sie das?
  es: ¿Se refiere a esto?
  fr: S'agit-il de ceci ?
  it: Intende questo?
  nl: Bedoelt u dit?
  pt: Refere-se a isto?
yes:
  en: [Yes, y, yeah, yep, yes please, ok, okay, sure, confirm]
  de: [Ja, j, ja bitte, jawohl, gerne, bestätigen]
  es: [Sí, si, sí por favor, vale, claro, de acuerdo, confirmar]
  fr: [Oui, ouais, oui merci, d'accord, confirmer]
  it: [Sì, si, sì grazie, va bene, certo, confermo]
  nl: [Ja, j, ja graag, akkoord, bevestigen]
  pt: [Sim, s, sim por favor, claro, confirmo, confirmar]
no:
  en: [No, n, nope, nah, no thanks, no thank you]
  de: [Nein, nee, nein danke]
  es: [No, no gracias]
  fr: [Non, non merci]
  it: [No, no grazie]
  nl: [Nee, neen, nee bedankt]
  pt: [Não, nao, não obrigado, não obrigada]
repeat:
  en: [Repeat, repeat that, repeat please, please repeat, say that again, say again, come again, "pardon?", "what?"]
  de: [Wiederholen, bitte wiederholen, noch einmal, nochmal, "wie bitte?"]
  es: [Repetir, repita, repite, otra vez]
  fr: [Répéter, répétez, répète, "comment ?"]
  it: [Ripeti, ripeta, ripetere]
  nl: [Herhalen, herhaal, nog een keer]
  pt: [Repetir, repita, outra vez]
cancel:
  en: [Cancel, cancel that, stop, quit, never mind, nevermind, forget it]
  de: [Abbrechen, abbruch, stopp, vergiss es]
  es: [Cancelar, cancela, parar, olvídalo]
  fr: [Annuler, annule, arrêter, laisse tomber]
  it: [Annulla, annullare, lascia perdere]
  nl: [Annuleren, annuleer, stoppen, laat maar]
  pt: [Cancelar, cancela, parar, esquece]
human:
  en: [Human, agent, operator, representative, real person, live agent, talk to a human, talk to a person, speak to a human, speak to a person]
  de: [Mitarbeiter, mensch, berater]
  es: [Agente, humano, operador, hablar con una persona]
  fr: [Conseiller, humain, opérateur, parler à quelqu'un]
  it: [Operatore, umano, parlare con una persona]
  nl: [Medewerker, mens]
  pt: [Atendente, humano, operador, falar com uma pessoa]
