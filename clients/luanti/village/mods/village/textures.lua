-- Textures are drawn here, so that the game needs no image files.

---@param rows string[] a square, with a character for each pixel
---@param colours table<string, string> by character
---@return string texture
function village.draw(rows, colours)
    local pixels = {}
    for character in table.concat(rows):gmatch(".") do pixels[#pixels + 1] = colours[character] end
    return "[png:" .. core.encode_base64(core.encode_png(#rows, #rows, pixels))
end

-- The six sides of a cube, with a face on the one that looks along +Z.
function village.figure(head, body)
    local colours = {h = head, b = body, o = "#101010"}
    local back = village.draw({"hhhhh", "hhhhh", "hhhhh", "bbbbb", "bbbbb"}, colours)
    local front = village.draw({"hhhhh", "hohoh", "hhhhh", "bbbbb", "bbbbb"}, colours)
    local top = village.draw({"h"}, colours)
    return {top, top, back, back, front, back}
end
