-- A player's fist, noise and welcome.

core.override_item("", {
    wield_image = village.draw({"h"}, {h = "#e0b090"}),
    wield_scale = vector.new(0.4, 0.4, 4),
    tool_capabilities = {full_punch_interval = 0.6, damage_groups = {fleshy = 3}},
})

-- A knock on the wall or the ground.
core.register_on_punchnode(function(position, _, puncher)
    npcd.noise(position, 12, npcd.id_of(puncher))
end)

core.register_on_joinplayer(function(player)
    local name = player:get_player_name()
    player:hud_set_flags({hotbar = false})
    npcd.set_actor(name, {sneak = 60})
    core.chat_send_player(name, "Wolves live behind the wall. Sneak up on them, or lead them to the guard. "
        .. "/reset brings everyone back.")
    if npcd.status() == "away" then core.chat_send_player(name, "npcd is away, so nobody will react.") end
end)

npcd.on("status", function(event)
    core.chat_send_all("npcd is " .. event.status .. ".")
end)
