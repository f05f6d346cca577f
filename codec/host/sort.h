/* Template: radix sort on the CPU. */

/* Returns whichever of the two arrays ends up sorted. */
TEAM_STAGE WORD *W(sort)(lcz_team *team, WORD *keys, WORD *spare, uint32_t count) {
    uint32_t(*digits)[256] = team->side.digits;
    WORD varying = 0;
    TEAM_FOR (i, count)
        varying |= keys[i] ^ keys[0];
    memset(digits, 0, WIDTH * sizeof *digits);
    /* Digits start at the lowest bit that varies, and constant ones are skipped. */
    const uint32_t low = trailing_zeros64(varying);
    const uint32_t places = (W(bit_length)(varying) - low + 7) / 8;
    TEAM_FOR (i, count) {
        WORD key = (WORD)(keys[i] >> low);
        for (uint32_t place = 0; place < places; place++)
            digits[place][key >> 8 * place & 255]++;
    }
    TEAM_FOR (place, places) {
        const uint32_t shift = low + 8 * place;
        uint32_t *starts = digits[place];
        uint32_t done = 0;
        if (!(varying >> shift & 255))
            continue;
        EACH (digit, 256)
            starts[digit] = team_advance(&done, starts[digit]);
        TEAM_FOR (i, count)
            spare[starts[keys[i] >> shift & 255]++] = keys[i];
        WORD *sorted = spare;
        spare = keys;
        keys = sorted;
    }
    return keys;
}
