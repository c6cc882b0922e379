(* Frama-C resets OCaml's nursery to 2 MB as it starts, whatever OCAMLRUNPARAM says, and records a
   backtrace for each of its many exceptions. Loaded after that, this only saves time. *)
let () =
  Gc.set { (Gc.get ()) with minor_heap_size = 4 lsl 20; space_overhead = 300 };
  Printexc.record_backtrace false
