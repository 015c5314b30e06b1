;; Finds literals in squeezed text. windows.ts writes the tables.

;; Whether the $left bytes at $one and at $other are the same.
(func $same (param $one i32) (param $other i32) (param $left i32) (result i32)
  (local $same i32)
  (loop $compare
    (local.set $same (i32.ctz (i32.xor -1 (i8x16.bitmask (i8x16.eq (v128.load $one) (v128.load $other))))))
    (if (i32.and (i32.eq $same 16) (i32.gt_u $left 16))
      (then
        (local.set $one (i32.add $one 16))
        (local.set $other (i32.add $other 16))
        (local.set $left (i32.sub $left 16))
        (br $compare))))
  (i32.ge_u $same $left))

;; Where the text from $at to $to first holds the literal, or 0.
(func $search (param $at i32) (param $to i32) (param $literal i32) (param $length i32) (result i32)
  (local $first v128) (local $middle v128) (local $last v128) (local $span i32) (local $half i32) (local $found i32)
  (local $start i32)
  (local.set $span (i32.sub $length 1))
  (local.set $half (i32.shr_u $span 1))
  (local.set $to (i32.sub $to $span))
  (loop $candidates
    (local.set $first (v128.load8_splat $literal))
    (local.set $middle (v128.load8_splat (i32.add $literal $half)))
    (local.set $last (v128.load8_splat (i32.add $literal $span)))
    ;; No call stands in this loop, so that its values stay in registers.
    (loop $group
      (if (i32.ge_s $at $to) (then (return 0)))
      (local.set $found (i8x16.bitmask (v128.and
        (v128.and (i8x16.eq $first (v128.load $at)) (i8x16.eq $middle (v128.load (i32.add $at $half))))
        (i8x16.eq $last (v128.load (i32.add $at $span))))))
      (local.set $at (i32.add $at 16))
      (br_if $group (i32.eqz $found)))
    (local.set $start (i32.add (i32.sub $at 16) (i32.ctz $found)))
    (if (i32.ge_s $start $to) (then (return 0)))
    (local.set $at (i32.add $start 1))
    (br_if $candidates (i32.eqz (call $same $start $literal $length))))
  (local.get $start))

;; Hashes the 4 and the 8 bytes at every fourth position, four positions at a time. The first hash picks a word of a
;; Bloom filter, and each hash a bit in each of its bytes. $bloom is the offset of the filter to use.
;; Lists at STOPS_AT each group that passes, with a bit for each of its eight hashes, and returns the list's end.
;; It does so without a branch, which would often be mispredicted.
(func $listStops (param $at i32) (param $to i32) (param $bloom i32) (result i32)
  (local $stop i32) (local $passed i32) (local $short v128) (local $long v128) (local $index v128) (local $words v128)
  (local $base v128) (local $toShort v128) (local $toLong v128) (local $bits v128) (local $sevens v128)
  (local.set $base (i32x4.splat $bloom))
  (local.set $toShort (WORDS SHORT_MULTIPLIER))
  (local.set $toLong (WORDS LONG_MULTIPLIER))
  (local.set $bits (POWERS_OF_TWO))
  (local.set $sevens (EACH 7))
  (loop $group
    (local.set $short (i32x4.mul (v128.load $at) $toShort))
    (local.set $long (i32x4.add $short (i32x4.mul (v128.load offset=4 $at) $toLong)))
    (local.set $index (v128.or $base (i32x4.shl (i32x4.shr_u $short 18) 2)))
    (local.set $words (GATHER $index BITS_AT))
    (local.set $passed (i16x8.bitmask (i16x8.narrow_i32x4_s (MARKED $short) (MARKED $long))))
    (i32.store offset=STOPS_AT $stop $at)
    (i32.store offset=STOPS_AT (i32.add $stop 4) $passed)
    (local.set $stop (i32.add $stop (i32.shl (i32.shr_u (i32.add $passed 255) 8) 3)))
    (br_if $group (i32.lt_u (local.tee $at (i32.add $at 16)) $to)))
  (local.get $stop))

;; Compares the text at each stop with the anchors that have a window in the bucket of its hash, and appends the
;; (start, anchor) of those that match to $hits. Returns the end of the hits, early once it is past $limit.
;; A window is: next, its offset in the anchor, the anchor's address, length and number, and its first and last four
;; bytes, which tell most apart.
(func $verify (param $end i32) (param $hits i32) (param $limit i32) (result i32)
  (local $stop i32) (local $passed i32) (local $lane i32) (local $at i32) (local $window i32) (local $start i32)
  (loop $hash
    (if (i32.or (i32.ge_u $stop $end) (i32.gt_u $hits $limit)) (then (return $hits)))
    (local.set $lane (i32.ctz (local.tee $passed (i32.load offset=STOPS_AT (i32.add $stop 4)))))
    (local.set $at (i32.add (i32.load offset=STOPS_AT $stop) (i32.shl (i32.and $lane 3) 2)))
    (i32.store offset=STOPS_AT (i32.add $stop 4) (local.tee $passed (i32.and $passed (i32.sub $passed 1))))
    (local.set $stop (i32.add $stop (i32.shl (i32.eqz $passed) 3)))
    (local.set $window (i32.load offset=BUCKETS_AT (i32.shl (i32.shr_u (i32.add
      (i32.mul (i32.load $at) SHORT_MULTIPLIER)
      (i32.mul (i32.load offset=4 $at) (i32.mul (i32.shr_u $lane 2) LONG_MULTIPLIER))) 16) 2)))
    (loop $next
      (br_if $hash (i32.eqz $window))
      (local.set $start (i32.sub $at (i32.load offset=4 $window)))
      (if (i32.eqz (i32.or
            (i32.xor (i32.load offset=20 $window) (i32.load $start))
            (i32.xor (i32.load offset=24 $window) (i32.load (i32.add (i32.sub $start 4) (i32.load offset=12 $window))))))
        (then
          (if (call $same $start (i32.load offset=8 $window) (i32.load offset=12 $window))
            (then
              (i32.store $hits $start)
              (i32.store offset=4 $hits (i32.load offset=16 $window))
              (local.set $hits (i32.add $hits 8))))))
      (local.set $window (i32.load $window))
      (br $next)))
  (unreachable))

(func $find (param $at i32) (param $to i32) (param $hits i32) (param $limit i32) (param $bloom i32) (result i32)
  (local $end i32)
  (loop $strip
    (local.set $end (STRIP_END $at $to))
    (local.set $hits (call $verify (call $listStops $at $end $bloom) $hits $limit))
    (br_if $strip (i32.lt_u (local.tee $at $end) $to)))
  (local.get $hits))

;; Finds the anchors of the first Bloom filter in the whole block, then those of the second in lines without a header.
(func (export "findAnchors") (param $hits i32) (param $limit i32) (result i32)
  (local $line i32) (local $first i32)
  (local.set $line (global.get $lines))
  (local.set $hits (call $find (START_OF $line) (START_OF (global.get $linesEnd)) $hits $limit 0))
  (loop $run
    (local.set $first $line)
    (loop $headerless
      (if (i32.and (i32.lt_u $line (global.get $linesEnd)) (i32.eqz (i32.load8_u offset=HEADER $line)))
        (then
          (local.set $line (i32.add $line LINE_BYTES))
          (br $headerless))))
    (if (i32.and (i32.gt_u (START_OF $line) (START_OF $first)) (i32.le_u $hits $limit))
      (then (local.set $hits (call $find (START_OF $first) (START_OF $line) $hits $limit BITS_BYTES))))
    (br_if $run (i32.lt_u (local.tee $line (i32.add $line LINE_BYTES)) (global.get $linesEnd))))
  (local.get $hits))
