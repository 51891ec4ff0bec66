-- Striking a villager puts a price on your head, until the guard catches you.

function village.accuse(_, puncher)
    local id = npcd.id_of(puncher)
    if id then npcd.set_actor(id, {bounty = 1000}) end
end

function village.arrest(_, culprit)
    local id = npcd.id_of(culprit)
    core.chat_send_player(id, "<Guard> Caught you. Keep your hands to yourself.")
    npcd.set_actor(id, {bounty = 0})
    npcd.truce(id)
end
