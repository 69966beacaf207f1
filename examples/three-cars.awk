# Turns a log of time,x,y into rows of three cars that follow each other, for trying --live:
#   awk -F, -v pause=0.2 -f three-cars.awk circuit-session.csv
BEGIN { print "car,time,x,y"; split("Ann Bo Cy", names, " ") }
NR > 1 {
    place[NR] = $2 "," $3
    for (car = 1; car <= 3; car++)
        if ((NR - 14 * (car - 1)) in place)
            print names[car] "," $1 "," place[NR - 14 * (car - 1)]
    fflush()
    if (pause)
        system("sleep " pause)
}
